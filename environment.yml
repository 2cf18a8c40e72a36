# From this folder: conda env create; conda activate cluster-tutor; tutor start
name: cluster-tutor
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - numpy
  - pandas
  - scipy
  - pip
  # The course itself, and the smaller libraries that pyproject.toml lists.
  - pip:
      - .
