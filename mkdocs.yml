site_name: ontoembed and ddirel
site_dir: build/site
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
exclude_docs: "*.py"
hooks: [docs/outside_links.py]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - index.md
  - installing.md
  - Ontologies: [embeddings.md, matching.md, entities.md, curating.md, aligning.md, next-release.md]
  - Relations: [recipes.md, results.md, relations.md, scaling.md, knowledge.md, encoders.md, experiments.md]
  - Reference:
      [formats.md, corpora.md, methods.md, evaluation.md, benchmarks.md, papers.md, saved.md, commands.md, api.md, glossary.md]
  - Extending: [plugins.md, plugin-method.md, plugin-model.md, plugin-source.md, shared-code.md, architecture.md]
