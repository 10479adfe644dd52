# `make && sudo make install` installs the tools with their man pages and XML schemas.
PREFIX ?= /usr/local
BUILT ?= target/release
TOOLS := $(basename $(notdir $(wildcard man/*.1)))

.PHONY: all install

all:
	cargo build --release --locked

# OProfile's clients look for the schemas in this folder, beside that of the tools.
install:
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(addprefix $(BUILT)/,$(TOOLS))
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' man/*.1
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/oprofile' schemas/*.xsd
