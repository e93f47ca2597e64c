# Each target installs what it needs into .venv. Bring Python 3.11 or newer and, for Spark, Java 17 or newer.

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
SAMPLE := out/sample

# spark-submit finds Spark and Python through these, and must find the ones in .venv.
export PATH := $(CURDIR)/$(BIN):$(PATH)
unexport SPARK_HOME PYSPARK_PYTHON PYSPARK_DRIVER_PYTHON

.PHONY: help install java run test lint data teachers train bench experiments dist
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

install: .venv/installed ## Make .venv, with everything for running and testing

run: java ## Label the English and Chinese sample on Spark, and show some frames
	$(BIN)/srl-spark label "Ann sold the car to Bo." "我们上周参观了博物馆。"
	rm -rf $(SAMPLE)
	$(BIN)/python scripts/write_sample.py $(SAMPLE)/text
	$(BIN)/spark-submit jobs/annotate.py --input $(SAMPLE)/text --output $(SAMPLE)/labelled
	$(BIN)/srl-spark show $(SAMPLE)/labelled
	$(BIN)/srl-spark show $(SAMPLE)/labelled --html $(SAMPLE)/report.html

test: java ## Run the tests, which need no corpus and no network
	$(BIN)/pytest

lint: install ## Check style, format and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

data: install ## Fetch the open corpora; MIRROR=FOLDER takes their archives from a folder
	$(BIN)/srl-spark data $(if $(MIRROR),--mirror "$(MIRROR)")

teachers: .venv/teachers ## Install the spaCy models whose parses training learns from

train: out/models/en/manifest.json out/models/zh/manifest.json ## Train the models that out/models/ lacks

bench: .venv/bench data ## Measure labelling speed
	$(BIN)/python benchmarks/speed.py

experiments: java data teachers ## Rerun the papers' experiments, and rewrite the tables of docs/experiments.md
	$(BIN)/spark-submit jobs/experiments.py --page docs/experiments.md

dist: install ## Pack an environment for spark-submit --archives
	$(BIN)/python scripts/build_environment.py

java: install
	@$(BIN)/python -m srl_spark.spark.session

out/models/%/manifest.json: | java data teachers
	$(BIN)/spark-submit jobs/train.py --config conf/models/$*.toml --output $(@D)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("error: Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(PIP) --editable '.[test]'
	@touch $@

.venv/teachers: .venv/installed
	$(PIP) --editable '.[teachers]'
	$(call spacy_models,en_core_web_trf en_core_web_sm zh_core_web_md)
	@touch $@

.venv/bench: .venv/installed
	$(PIP) --editable '.[bench]'
	$(call spacy_models,en_core_web_sm zh_core_web_md)
	@touch $@

spacy_models = for model in $(1); do \
	$(BIN)/python -m pip show --quiet $$model 2>/dev/null || $(BIN)/python -m spacy download $$model || exit; done
