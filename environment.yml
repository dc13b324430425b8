# conda env create -f environment.yml
# conda run -n bioenergy --no-capture-output bioenergy lab
name: bioenergy
channels:
  - conda-forge
dependencies:
  - python=3.13  # Binder reads only an exact version
  - beautifulsoup4>=4.12.3
  - chardet>=5.2.0,<6
  - ipykernel>=6.17.1
  - ipython>=7.34.0
  - ipywidgets>=7.7.1
  - joblib>=1.5.3
  - jupyter_client>=7.4.9
  - jupyterlab>=4.4.0
  - matplotlib-base>=3.10.0
  - nbclient>=0.10.4
  - nbformat>=5.11.1
  - numpy>=2.1.3
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - pillow>=11.3.0
  - pooch>=1.9.0
  - requests>=2.32.3
  - scikit-learn>=1.6.1
  - scipy>=1.16.3
  - seaborn-base>=0.13.2
  - statsmodels>=0.14.6
  - threadpoolctl>=3.6.0
  - tqdm>=4.67.3
  - nbval>=0.11
  - pytest>=8
  - pytest-xdist>=3.6
  - pip
  - pip:
      - clevercsv>=0.8.5
      - python-calamine>=0.12.0
      - --editable .
