# Builds the shim's tests over the stand-in verbs, and runs them under AddressSanitizer and UBSan.

SHIM := ../../main/c
NULL := ../../../../src/test/null-verbs
PROGRAM := ../../../target/sanitized/shim-test
TESTS := $(wildcard *.c)
WRAPPED := ${shell sed -n 's/^FALLIBLE([^,]*, \([a-z_0-9]*\),.*/\1/p; s/^[a-z].*__wrap_\([a-z_]*\)(.*/\1/p' faults.c}
REQUIRED := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -g -O1 -fno-omit-frame-pointer -pthread \
	-fsanitize=address,undefined -fno-sanitize-recover=all -static-libasan

check: $(PROGRAM)
	@for name in $$(sed -n 's/^EXPORT.*\(jl_[a-z_]*\)(.*/\1/p' $(SHIM)/*.c); do \
		grep -q "$$name(" $(TESTS) || { echo "No test calls $$name" >&2; exit 1; }; done
	$(PROGRAM)

$(PROGRAM): $(TESTS) check.h Makefile $(wildcard $(SHIM)/* $(NULL)/*.[ch])
	mkdir -p $(@D)
	@$(CC) $(CPPFLAGS) $(CFLAGS) $(REQUIRED) -I$(SHIM) -I$(NULL) -o $@ $(TESTS) $(NULL)/*.c \
		$(WRAPPED:%=-Wl,--wrap=%) $(LDFLAGS)

.PHONY: check
.DELETE_ON_ERROR:
