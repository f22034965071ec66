package io.jfabric.cli.launch;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a shell of its own. */
abstract class ShellFixture {
  @TempDir Path folder;
  Shell shell;

  @BeforeEach
  void openShell() throws IOException {
    shell = new Shell(folder);
  }

  @AfterEach
  void closeShell() {
    shell.close();
  }
}
