# Builds the stand-ins for libibverbs and librdmacm that the software-cost benchmark runs over.
OUT := ../target/null-verbs
CFLAGS ?= -O2
REQUIRED := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -fPIC -shared -Wl,-z,defs,--version-script=versions.map
COMMON := null.h versions.map Makefile

$(OUT)/librdmacm.so.1: cm.c $(OUT)/libibverbs.so.1 $(COMMON)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(REQUIRED) -Wl,-soname,$(@F) -o $@ cm.c $(OUT)/libibverbs.so.1 $(LDFLAGS)

$(OUT)/libibverbs.so.1: device.c queues.c $(COMMON)
	mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(REQUIRED) -Wl,-soname,$(@F) -o $@ device.c queues.c $(LDFLAGS)

.DELETE_ON_ERROR:
