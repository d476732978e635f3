extends: [shared/python, shared/workers]
