<?xml version="1.0"?>
<!-- Hadoop's local job runner, with as many tasks at once as the test has threads. -->
<configuration>
  <property><name>mapreduce.framework.name</name><value>local</value></property>
  <property><name>mapreduce.local.map.tasks.maximum</name><value>${pargrade.threads}</value></property>
  <property><name>mapreduce.local.reduce.tasks.maximum</name><value>${pargrade.threads}</value></property>
  <!-- Each map task takes this much of the one heap; the default is 100. -->
  <property><name>mapreduce.task.io.sort.mb</name><value>16</value></property>
  <!-- By default a client learns only every few seconds that its job has ended. -->
  <property><name>mapreduce.client.completion.pollinterval</name><value>20</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>20</value></property>
</configuration>
