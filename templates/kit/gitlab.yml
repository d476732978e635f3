# Runs the kit's visible tests on every push. This is feedback, not a grade: whoever can push can
# change this file and the tests, and the hidden tests are not here.
#
# Isolation: the job's container alone. Docker's defaults let no sandbox start inside it, so the
# answer runs with the job's rights and its network. Limits on time, memory and output still hold.
self-test:
  image: debian:12
  interruptible: true
  timeout: 20 minutes
  cache:
    key:
      files: [task.pargrade/pargrade.tar.gz]
    paths: [.pargrade/installed]
    when: always
  script:
    - bash task.pargrade/install.sh "$PWD/.pargrade/installed"
    - .pargrade/installed/bin/pargrade test --allow-skipped --no-sandbox
