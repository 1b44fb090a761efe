# Builds the shim and puts it where the jar picks it up: for this CPU, and for the others that a release has.
# CPUS=available leaves out those whose cross compiler is missing; CPUS=all then fails.
CPUS ?= available
HOST := $(firstword $(subst -, ,$(subst powerpc,ppc,$(shell $(CC) -dumpmachine))))
OTHERS := $(filter-out $(HOST),x86_64 aarch64 ppc64le)
CFLAGS ?= -O2
REQUIRED := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -fPIC -fvisibility=hidden -shared \
	-Wl,-z,defs,-z,relro,-z,now,-z,noexecstack
SOURCES := $(sort $(wildcard src/main/c/*.c))
INPUTS := $(SOURCES) $(wildcard src/main/c/*.h) Makefile

built = target/native/$1/libjlnet.so
packed = target/classes/io/jlnet/shim/linux-$1/libjlnet.so
cross = $(subst ppc,powerpc,$1)-linux-gnu-gcc
# rdma-core's headers are the same for every CPU, so a cross compiler takes this host's.
CROSS_FLAGS := -idirafter /usr/include
compiles = $(shell $1 -include rdma/rdma_cma.h -E - </dev/null >/dev/null 2>&1 && echo yes)

ifeq ($(call compiles,$(CC) $(CPPFLAGS)),)
$(error The shim needs a C compiler and rdma-core's headers (gcc and librdmacm-dev, or rdma-core-devel). \
	-Dshim.skip builds jlnet without RDMA)
endif
LACKING := $(strip $(foreach cpu,$(OTHERS),$(if $(call compiles,$(call cross,$(cpu)) $(CROSS_FLAGS)),,$(cpu))))
NEEDS := $(foreach cpu,$(LACKING),$(call cross,$(cpu))) and its C library's headers

all: $(foreach cpu,$(HOST) $(filter-out $(LACKING),$(OTHERS)),$(call packed,$(cpu)))
ifneq ($(LACKING),)
ifeq ($(CPUS),all)
	$(error A release has the shim for $(LACKING) too, which needs $(NEEDS))
endif
	rm -rf $(foreach cpu,$(LACKING),$(dir $(call packed,$(cpu))))
	@echo "This build has no shim for $(LACKING): that needs $(NEEDS)."
endif

$(call packed,%): $(call built,%)
	install -D -m 644 $< $@

$(call built,$(HOST)): $(INPUTS)
	mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(REQUIRED) -o $@ $(SOURCES) $(LDFLAGS) -lrdmacm -libverbs

$(call built,%): $(call built,$(HOST)) link-stubs
	./link-stubs $< $(call cross,$*) $(@D)
	$(call cross,$*) $(CROSS_FLAGS) -O2 $(REQUIRED) -o $@ $(SOURCES) $(@D)/librdmacm.so.1 $(@D)/libibverbs.so.1

.PHONY: all
.DELETE_ON_ERROR:
.PRECIOUS: $(call built,%)
