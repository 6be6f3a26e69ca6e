recipe: default.v1
assistant_id: juniper
language: en

pipeline:
- name: WhitespaceTokenizer
- name: RegexFeaturizer
- name: rasa_mtrl.MTRLClassifier
- name: FallbackClassifier
  threshold: 0.5

policies:
- name: RulePolicy
  core_fallback_threshold: 0.4
- name: rasa_mtrl.MTRLPolicy
