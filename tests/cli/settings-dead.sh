# A setting that can never work either works, or is named with its line.
. tests/lib/test.sh
. tests/lib/rnews.sh

test_an_exclusion_on_me_refuses_what_came_that_way() {
	new_site here a.b
	echo 'ME/other,Spam.example:ALL' >"$NEWSCTL/sys"
	ARTICLE_PATH='up!spam.example!x' article one a.b | exits 0 rnews
	has 'ME excludes a site in the Path' "$NEWSCTL/log"
	same "$(links)" 0 links
	ARTICLE_PATH='up!spam.example' article one a.b | exits 0 rnews
	ARTICLE_PATH='up!spam.example!x' article two a.b | exits 0 rnews -i
	same "$(links_of one) $(links_of two)" 'a.b/1 a.b/2'
}

run_cases
