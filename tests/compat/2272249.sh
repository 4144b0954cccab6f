# Sites that commit 2272249 stored.
. tests/compat/cases

fixtures() {
	echo "$TOP/tests/compat/2272249"
}

run_cases
