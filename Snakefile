"""`snakemake --cores 8` makes results/. Options: --config scale=smoke seed=1 only=STUDY,STUDY"""


include: "rules/common.smk"
include: "rules/studies.smk"
include: "rules/report.smk"


rule all:
    input:
        "results/index.html",
    default_target: True
