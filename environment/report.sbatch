#!/usr/bin/env bash
# Builds the report on a Slurm cluster, each cell of a grid as a job step. From the project's
# root, on a file system that the nodes share:
#
#     environment/run true     once, on a node that can download
#     sbatch environment/report.sbatch [TARGET | PARAMETER=VALUE]...
#
#SBATCH --job-name=lilac
#SBATCH --ntasks=16
#SBATCH --mem-per-cpu=1G
#SBATCH --time=30
#SBATCH --output=lilac-%j.log

# Make starts a step for each task that is free, so none waits in Slurm's queue.
exec environment/run make --jobs "$SLURM_NTASKS" \
    LAUNCHER='srun --quiet --nodes=1 --ntasks=1 --exact' "$@"
