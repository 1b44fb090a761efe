# Builds the shim for this CPU and puts it where the jar picks it up.
ARCH := $(firstword $(subst -, ,$(subst powerpc,ppc,$(shell $(CC) -dumpmachine))))
CFLAGS ?= -O2
REQUIRED := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -fPIC -fvisibility=hidden -shared \
	-Wl,-z,defs,-z,relro,-z,now,-z,noexecstack
SOURCES := $(wildcard src/main/c/*.c)
BUILT := target/native/$(ARCH)/libjlnet.so
PACKED := target/classes/io/jlnet/shim/linux-$(ARCH)/libjlnet.so

$(PACKED): $(BUILT)
	mkdir -p $(@D)
	cp $< $@

$(BUILT): $(SOURCES) src/main/c/shim.h Makefile
	@printf '#include <rdma/rdma_cma.h>\n' | $(CC) $(CPPFLAGS) -E - >/dev/null 2>&1 || { \
		echo "The shim needs a C compiler and rdma-core's headers (gcc and librdmacm-dev, or rdma-core-devel)." \
			"-Dshim.skip builds jlnet without RDMA." >&2; exit 1; }
	mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(REQUIRED) -o $@ $(SOURCES) $(LDFLAGS) -lrdmacm -libverbs

.DELETE_ON_ERROR:
