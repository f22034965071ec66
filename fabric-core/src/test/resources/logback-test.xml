<!-- No appender: the tests cause warnings on purpose, and read them themselves. -->
<configuration>
  <root level="WARN"/>
</configuration>
