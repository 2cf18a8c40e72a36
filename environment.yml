# From this folder: conda env create; conda activate cluster-tutor; tutor start
name: cluster-tutor
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Binder reads a version only in this form.
  - python=3.12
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
      - "--only-binary=:all:"
      - .
