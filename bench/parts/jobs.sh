# shellcheck shell=bash disable=SC2034,SC2154
# Four master tables with zippers, one at a time and side by side; and the throttle.

make_tasks quarter "$((rows / 4))"
for copy in 2 3 4; do "${mysql[@]}" quarter -e "CREATE TABLE t$copy (PRIMARY KEY (task_id)) AS SELECT * FROM task_status"; done
warehouse=postgres
use quarter
all=("${gmsync[@]}" --tables-dir "$work/master" --all sync)
for jobs in 1 4; do
    repeats=1 measure "first load, --jobs $jobs" empty_warehouse "${all[@]}" --jobs "$jobs"
    measure "full, --jobs $jobs" true "${all[@]}" --full --jobs "$jobs"
done
repeats=1 measure "full, --jobs 4 --max-rows-per-second $((rows / 10))" true "${all[@]}" --full --jobs 4 \
    --max-rows-per-second "$((rows / 10))"
print_table "4 tables of $((rows / 4)) rows"
