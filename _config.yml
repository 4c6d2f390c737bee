title: Beyond the Straight Line
author: ""
copyright: "2027"
logo: book/_static/logo.svg
only_build_toc_files: true
exclude_patterns:
  [".*", "**/.*", _build, tests, docs, dist, homework, course-records, my-lectures, lectures/*.py]

execute:
  # A page runs again when its code or its inputs change. An .ipynb that has all its outputs keeps them.
  execute_notebooks: auto

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, substitution, tasklist]

html:
  favicon: book/_static/logo.svg
  extra_footer: Text under CC BY 4.0, code under the MIT licence. Data keep their own terms.

repository:
  url: "" # With a public repository's address here, each lecture gets a button that runs it on Binder.
  branch: main

latex:
  use_jupyterbook_latex: false

bibtex_bibfiles: [book/references.bib]

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list, without thebe and intersphinx, which call other hosts.
    extensions:
      - coursebook.extension
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_exercise
      - sphinx_external_toc
      - sphinxcontrib.bibtex
    language: en
    html_context: { default_mode: auto }
    html_static_path: [book/_static]
    html_css_files: [book.css, boxes.css, front.css]
    html_js_files: [book.js]
    html_theme_options:
      navbar_persistent: []
      footer_content_items: [extra-footer.html]
      use_fullscreen_button: false
      repository_provider: github # Or gitlab. Without this, the theme refuses any other host.
    copybutton_selector: "div:not(.output) > div.highlight pre"
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    bibtex_reference_style: author_year_round
    bibtex_default_style: plain
    autodoc_typehints: none
    napoleon_use_ivar: true
    napoleon_attr_annotations: false
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
