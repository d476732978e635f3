extends: [shared/jvm, shared/workers]
