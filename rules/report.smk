rule collect_tables:
    input:
        inputs_of(plan.collect),
    output:
        summary="results/summary.parquet",
        differences="results/differences.parquet",
        claims="results/claims.parquet",
    log:
        "results/logs/collect.log",
    resources:
        mem_mb=500,
        runtime=5,
    message:
        "Joining the studies' tables"
    params:
        step="collect",
        spec=spec_of(plan.collect),
    run:
        run_job(params, log, threads)


rule write_report:
    input:
        inputs_of(plan.report),
    output:
        page="results/index.html",
        references="results/references.bib",
    log:
        "results/logs/report.log",
    resources:
        mem_mb=500,
        runtime=5,
    message:
        "Writing the report"
    params:
        step="report",
        spec=spec_of(plan.report),
    run:
        run_job(params, log, threads)


rule compare:
    input:
        inputs_of(plan.compare),
    output:
        table="results/comparison.parquet",
    log:
        "results/logs/compare.log",
    resources:
        mem_mb=500,
        runtime=5,
    message:
        "Comparing with the reference"
    params:
        step="compare",
        spec=spec_of(plan.compare),
    run:
        run_job(params, log, threads)


# Taking every core keeps other jobs from running beside the timings.
rule speed:
    input:
        inputs_of(plan.speed),
    output:
        table="results/speed.parquet",
    log:
        "results/logs/speed.log",
    threads: workflow.cores
    resources:
        mem_mb=4000,
        runtime=60,
    message:
        "Timing the kernels beside their peers"
    params:
        step="speed",
        spec=spec_of(plan.speed),
    shell:
        "unset {THREAD_LIMITS}; {PYTHON} -P -m ndtbench.jobs {params.step} {params.spec:q} 2>&1 | tee {log:q}"
