/** Jobs on real hosts: joining a launcher's job, starting one, and reserving cores for it. */
module io.jfabric.launch {
  requires transitive io.jfabric.api;
  requires java.logging;
  requires org.slf4j;
  requires static java.sql;
  requires static jdk.compiler;

  exports io.jfabric.reserve;
  exports io.jfabric.run;
  exports io.jfabric.launch to
      io.jfabric.cli,
      io.jfabric.testkit;
  exports io.jfabric.launch.load to
      io.jfabric.cli,
      io.jfabric.testkit;
  exports io.jfabric.launch.cores to
      io.jfabric.cli;

  provides io.jfabric.JobProvider with
      io.jfabric.launch.LaunchedJobProvider;
  provides io.jfabric.spawn.Spawner with
      io.jfabric.launch.LocalSpawner;
}
