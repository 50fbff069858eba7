# A thin front for CMake that also installs missing Debian packages. Plain CMake installs nothing.
BUILD ?= build
JOBS ?= $(shell nproc)

.PHONY: all test lint format clean

all:
	@tools/install-packages build
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja -DHOTLINE_TESTS=OFF
	@cmake --build $(BUILD) -j $(JOBS) --target hotline

test:
	@tools/install-packages build test
	cmake -S . -B $(BUILD) -G Ninja -DHOTLINE_TESTS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS)
	ctest --test-dir $(BUILD) --output-on-failure --verbose

lint:
	@tools/install-packages build test lint
	@cmake -S . -B $(BUILD) -G Ninja -DHOTLINE_TESTS=ON >/dev/null
	tools/lint $(BUILD)

format:
	git ls-files -co --exclude-standard '*.cpp' '*.h' '*.c' | xargs clang-format-22 -i

clean:
	rm -rf $(BUILD)
