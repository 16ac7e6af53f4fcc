# shellcheck shell=bash disable=SC2034,SC2154
# Where the time of the heaviest runs goes.

make_tasks tasks "$rows"
profile_heading "$rows rows"
for warehouse in sqlite postgres; do
    use tasks
    empty_warehouse
    profile 'first load, history' "${history[@]}" sync
    empty_warehouse
    profile 'first load, master with zipper' "${master[@]}" sync
    change_one_percent
    profile '1% changed, with zipper' "${master[@]}" sync
    settle
done
echo
