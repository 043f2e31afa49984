# Rebuilding the shipped models, and measuring things. Every target takes the paths in Makefile.
MODEL ?= embedded
PAIR ?= en-de
OPTIONS ?=
PYTHON_38 ?= python3.8

.PHONY: embedded accurate bench bench-neural bench-human accuracy coverage

embedded accurate: $(VENV)/.installed-dev
	$(BIN)/python -m mtqe.neural.recipes $@ --mlqe-pe $(MLQE_PE) --parallel $(PARALLEL) \
		--ted $(HUMAN)/mqm-ted-ende --work $(WORK)/$@

bench: bench-neural bench-human

bench-neural: $(VENV)/.installed-dev $(WORK)/comet/.installed $(WORK)/openkiwi/.installed
	$(BIN)/python benchmarks/neural_speed.py --mlqe-pe $(MLQE_PE) --wmt17 $(WMT17) \
		--comet-python $(WORK)/comet/bin/python --openkiwi $(abspath $(WORK))/openkiwi/bin/kiwi $(OPTIONS)

bench-human: install $(WORK)/rankers/.installed
	$(BIN)/python benchmarks/human_speed.py peers $(HUMAN)/wmt16/wmt16.eng-fin.csv.xz \
		$(WORK)/rankers/bin/python
	$(BIN)/python benchmarks/human_speed.py million

accuracy: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/neural_accuracy.py --mlqe-pe $(MLQE_PE) --wmt17 $(WMT17) \
		--parallel $(PARALLEL) --model $(MODEL) $(OPTIONS)

coverage: install
	$(BIN)/python benchmarks/human_coverage.py --large-studies 300

# wmt17-frozen, -paper, -sigmoid, -ensemble, -tuned, -t5, -xlmr and -best; then wmt17-table.
wmt17-%: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/wmt17.py $* --pair $(PAIR) --wmt17 $(WMT17) --parallel $(PARALLEL) \
		--work $(WORK)/wmt17 $(OPTIONS)

# Each peer has an environment of its own.
$(WORK)/comet/.installed:
	$(PYTHON) -m venv $(@D)
	sh install-torch.sh $(@D)/bin/python
	$(@D)/bin/python -m pip install --quiet unbabel-comet 'setuptools<80'
	touch $@

$(WORK)/openkiwi/.installed:
	$(PYTHON_38) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet torch==1.6.0 openkiwi==0.1.3
	touch $@

$(WORK)/rankers/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet evalica choix pandas
	touch $@
