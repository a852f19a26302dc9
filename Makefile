# Each target runs one script. Variables given to make reach it through the
# environment; docs/install.md lists them.

.PHONY: build install uninstall test lint bench dist clean
.NOTPARALLEL:

build install uninstall test lint bench dist:
	@scripts/$@

clean:
	rm -rf build dist
