# A thin front for CMake that also installs missing Debian packages. Plain CMake installs nothing.
BUILD ?= build
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local

.PHONY: all oa-metrics install package package-sources demo bench test sanitized sanitize fuzz lint format clean

all: oa-metrics
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja -DHOTLINE_TESTS=OFF $(CMAKE_FLAGS)
	@cmake --build $(BUILD) -j $(JOBS) --target hotline man

# OA_METRICS names a Mesa or IGT tree or archive to take them from; "none" leaves them out.
oa-metrics:
	@tools/install-packages build
	@test "$(OA_METRICS)" = none || tools/fetch-oa-metrics $(BUILD)/oa-metrics "$(OA_METRICS)" || \
	  { echo "Intel's GPU metric definitions are left out; see docs/gpu-oa.md" >&2; test -z "$(OA_METRICS)"; }

install: all
	@cmake --install $(BUILD) --prefix "$(PREFIX)" --strip

package: all
	@tools/install-packages package
	@/usr/bin/python3 package/deb.py binary $(BUILD) $(BUILD)

# What must be offered with the package: see docs/install.md.
package-sources: all
	@tools/install-packages package
	@/usr/bin/python3 package/deb.py sources $(BUILD) $(BUILD)

demo: all
	@cmake --build $(BUILD) --target island
	@examples/demo $(BUILD)/hotline $(BUILD)/examples/island $(BUILD)/examples

# docs/performance.md explains the variables. PERFS= and SAMPLY= with no value leave those tools out.
given = $(filter-out undefined,$(origin $1))
bench: all
	@tools/install-packages bench
	@tools/install-web
	@/usr/bin/python3 -m bench --hotline $(BUILD)/hotline --inputs $(or $(INPUTS),$(BUILD)/bench-inputs) \
	  $(if $(call given,PERFS),--perfs $(PERFS)) $(if $(call given,SAMPLY),--samply $(SAMPLY)) \
	  $(if $(SUITES),--suites $(SUITES)) $(if $(ONLY),--only $(foreach case,$(ONLY),'$(case)')) \
	  $(if $(RUNS),--runs $(RUNS)) $(if $(LIMIT),--limit $(LIMIT)) \
	  $(if $(CUTOFF),--cutoff $(CUTOFF)) $(if $(PATIENCE),--patience $(PATIENCE))

test: oa-metrics
	@tools/install-packages build package test
	@tools/install-web
	cmake -S . -B $(BUILD) -G Ninja -DHOTLINE_TESTS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS)
	ctest --test-dir $(BUILD) --output-on-failure --verbose

# The other compiler and the oldest LLVM, so that CI builds with both of each.
sanitized: oa-metrics
	@tools/install-packages build package test sanitize
	cmake -S . -B $(BUILD)-sanitized -G Ninja -DHOTLINE_SANITIZE=ON -DCMAKE_C_COMPILER=clang-19 \
	  -DCMAKE_CXX_COMPILER=clang++-19 -DLLVM_CONFIG=llvm-config-14 $(CMAKE_FLAGS)
	@test ! -d $(BUILD)/oa-metrics || cp -ru $(BUILD)/oa-metrics $(BUILD)-sanitized
	cmake --build $(BUILD)-sanitized -j $(JOBS)

sanitize: sanitized
	@tools/install-web
	ctest --test-dir $(BUILD)-sanitized --output-on-failure --verbose

# docs/testing.md explains the variables.
fuzz: sanitized
	@PYTHONPATH=.:tests /usr/bin/python3 -m fuzz.run $(BUILD)-sanitized $(or $(FUZZ_SECONDS),600) $(FORMATS)

lint:
	@tools/install-packages build test lint
	@tools/install-web
	@cmake -S . -B $(BUILD) -G Ninja -DHOTLINE_TESTS=ON >/dev/null
	tools/lint $(BUILD)

format:
	git ls-files -co --exclude-standard '*.cpp' '*.h' '*.c' '*.cu' | xargs clang-format-22 -i

clean:
	rm -rf $(BUILD) $(BUILD)-sanitized
