# shellcheck shell=bash disable=SC2034,SC2154
# Each kind of run, beside the pipe and pgloader.

make_tasks tasks "$rows"
for warehouse in sqlite postgres; do
    use tasks
    measure_pipe
    measure 'first load, history' empty_warehouse "${history[@]}" sync
    measure 'incremental, nothing changed' true "${history[@]}" sync
    measure 'full, nothing changed' true "${history[@]}" sync --full
    measure verify true "${history[@]}" verify
    measure 'incremental, 1% changed' change_one_percent "${history[@]}" sync
    settle
    measure 'first load, master with zipper' empty_warehouse "${master[@]}" sync
    measure 'incremental, 1% changed, with zipper' change_one_percent "${master[@]}" sync
    settle
done
repeats=1 measure pgloader empty_warehouse pgloader --with "prefetch rows = 10000" --root-dir "$work/pgloader" \
    "$source_url" "${warehouse_urls[postgres]}"
print_table "$rows rows"
