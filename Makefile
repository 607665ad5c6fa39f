# A few verbs over CMake. Each first installs the Debian packages that it lacks.
LIT_FLAGS ?= -v --no-progress-bar
PREFIX ?= /usr/local

.PHONY: all demo test sanitize lint install package clean

all:
	@tools/install-packages build
	@test -f build/build.ninja || cmake -S . -B build -G Ninja
	@cmake --build build

demo:
	@tools/install-packages run
	@$(MAKE) --no-print-directory all
	@examples/demo

test:
	@tools/install-packages test
	@tools/unpack-qemu
	@$(MAKE) --no-print-directory all
	@lit-22 $(LIT_FLAGS) test
	@test/campaigns/rule-coverage

sanitize:
	@tools/install-packages test
	@tools/unpack-qemu
	@$(MAKE) --no-print-directory all
	@tools/sanitize address,undefined $(LIT_FLAGS)

lint:
	@tools/install-packages lint
	@tools/lint

install: all
	@cmake --install build --strip --prefix "$(PREFIX)"

package:
	@tools/install-packages package
	@$(MAKE) --no-print-directory all
	@cd build && cpack

clean:
	rm -rf build
