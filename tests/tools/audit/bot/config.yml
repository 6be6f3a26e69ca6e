recipe: default.v1
language: en
pipeline:
- name: WhitespaceTokenizer
- name: DIETClassifier
- name: FallbackClassifier
  threshold: 0.95
policies:
- name: RulePolicy
- name: TEDPolicy
