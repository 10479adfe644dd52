# `make && sudo make install` installs the tools with their man pages, completions, XML schemas
# and systemd units.
PREFIX ?= /usr/local
BUILT ?= $(or $(CARGO_TARGET_DIR),target)/release
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
TOOLS := $(basename $(notdir $(wildcard man/*.1)))
SHARE = $(DESTDIR)$(PREFIX)/share

.PHONY: all install deb completions bpf bench

all:
	cargo build --release --locked

# Root often has no cargo, so this builds only for a user who forgot to.
$(BUILT)/operf:
	$(MAKE) all

# OProfile's clients look for the schemas in doc/oprofile, beside the folder of the tools.
install: $(BUILT)/operf
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(addprefix $(BUILT)/,$(TOOLS))
	install -D -m 644 -t '$(SHARE)/man/man1' man/*.1
	install -D -m 644 -t '$(SHARE)/doc/oprofile' schemas/*.xsd
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib/systemd/system' systemd/*.service
	install -D -m 644 -t '$(SHARE)/bash-completion/completions' completions/bash/*
	install -D -m 644 -t '$(SHARE)/fish/vendor_completions.d' completions/fish/*
	install -D -m 644 -t '$(DESTDIR)$(ZSH_COMPLETIONS)' completions/zsh/*

# Unlike a plain `cargo deb`, this adds the licences of the code that is linked into the tools.
deb:
	mkdir -p target/licenses
	scripts/third-party-licenses >target/licenses/THIRD-PARTY-LICENSES
	cp "$$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" target/licenses
	cargo deb --locked --variant=licensed $(DEB_FLAGS)

# The generated files are kept in the repository, as `cargo deb` cannot run a step to make them.
completions:
	cargo build --bins
	set -e; for tool in $(TOOLS); do \
	    run="cargo run --quiet --bin $$tool --"; \
	    $$run --completions=bash >completions/bash/$$tool; \
	    $$run --completions=fish >completions/fish/$$tool.fish; \
	    $$run --completions=zsh >completions/zsh/_$$tool; \
	done

# This lists the benchmarks, and with ONLY="NAME..." runs some.
bench: all
	cargo run --release --locked --example bench -- $(ONLY)

# The object is committed, so that building needs no clang. Another version gives other bytes.
BPF_CC ?= clang-19
bpf:
	cd crates/walker/bpf && $(BPF_CC) -target bpfel -mcpu=v3 -O2 -fno-ident -Wall -Werror -c programs.c
