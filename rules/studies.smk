rule simulate_specimens:
    input:
        inputs_of(plan.simulate),
    output:
        truth="results/{study}/specimens/{condition}/truth.parquet",
        arrays="results/{study}/specimens/{condition}/arrays.bin",
    log:
        "results/logs/{study}/simulate/{condition}.log",
    resources:
        mem_mb=MEMORY_MB,
        runtime=120,
    message:
        "Simulating {wildcards.study}, {wildcards.condition}"
    params:
        step="simulate",
        spec=spec_of(plan.simulate),
    run:
        run_job(params, log, threads)


rule detect_flaws:
    input:
        inputs_of(plan.detect),
    output:
        scores="results/{study}/scores/{condition}/{batch}.parquet",
    log:
        "results/logs/{study}/detect/{condition}/{batch}.log",
    resources:
        mem_mb=MEMORY_MB,
        runtime=240,
    message:
        "Running {wildcards.batch} on {wildcards.study}, {wildcards.condition}"
    params:
        step="detect",
        spec=spec_of(plan.detect),
    run:
        run_job(params, log, threads)


rule compute_table:
    input:
        inputs_of(plan.tabulate),
    output:
        table="results/{study}/tables/{table}.parquet",
    log:
        "results/logs/{study}/tabulate/{table}.log",
    resources:
        mem_mb=MEMORY_MB,
        runtime=120,
    message:
        "Computing {wildcards.study}, {wildcards.table}"
    params:
        step="tabulate",
        spec=spec_of(plan.tabulate),
    run:
        run_job(params, log, threads)


rule score_study:
    input:
        inputs_of(plan.score),
    output:
        summary="results/{study}/summary.parquet",
        differences="results/{study}/differences.parquet",
    log:
        "results/logs/{study}/score.log",
    resources:
        mem_mb=MEMORY_MB,
        runtime=30,
    message:
        "Scoring {wildcards.study}"
    params:
        step="score",
        spec=spec_of(plan.score),
    run:
        run_job(params, log, threads)


rule plot_study:
    input:
        inputs_of(plan.plot),
    output:
        figures=directory("results/{study}/figures"),
        latex=directory("results/{study}/latex"),
        claims="results/{study}/claims.parquet",
        settings="results/{study}/study.json",
    log:
        "results/logs/{study}/plot.log",
    resources:
        mem_mb=MEMORY_MB,
        runtime=30,
    message:
        "Plotting {wildcards.study}"
    params:
        step="plot",
        spec=spec_of(plan.plot),
    run:
        run_job(params, log, threads)
