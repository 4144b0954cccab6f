/* c7encode - put stdin into the 7-bit code of "#! c7unbatch", on stdout. */
#include "../lib/c7encode.h"

#include <stdio.h>

int
main(void)
{
	struct buf data = { 0 }, code = { 0 };
	size_t n;
	bool failed;

	while ((n = fread(buf_reserve(&data, BUFSIZ), 1, BUFSIZ, stdin)) > 0)
		data.len += n;
	c7_encode(&code, buf_slice(&data));
	failed = ferror(stdin) ||
	    fwrite(code.p, 1, code.len, stdout) != code.len ||
	    fflush(stdout) == EOF;
	if (failed)
		perror("c7encode");
	buf_free(&data);
	buf_free(&code);
	return failed;
}
