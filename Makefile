export RASA_TELEMETRY_ENABLED := false
export TF_CPP_MIN_LOG_LEVEL := 2
export SQLALCHEMY_SILENCE_UBER_WARNING := 1

BIN := $(CURDIR)/.venv/bin
UV := $(or $(shell command -v uv),$(CURDIR)/.uv/bin/uv)
export PATH := $(PATH):$(dir $(UV))

.PHONY: install chat test test-slow benchmark lint

install: .venv/installed

chat: install
	cd example_bot && "$(BIN)/rasa" train && "$(BIN)/rasa" shell

test: lint
	"$(BIN)/pytest" -n 2 --dist loadfile

test-slow: install
	"$(BIN)/pytest" -m slow -n 2 --dist loadfile

benchmark: install
	"$(BIN)/python" -m tests.benchmarks $(foreach part,$(PARTS),'$(part)')

lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

# Without compiled bytecode, every `rasa` command starts ten seconds later.
.venv/installed: pyproject.toml constraints.txt
	test -x "$(UV)" || (python3 -m venv .uv && .uv/bin/pip install --quiet uv)
	"$(UV)" venv --allow-existing .venv
	"$(UV)" pip install --python .venv --compile-bytecode -c constraints.txt -e '.[dev,encoder]'
	touch $@
