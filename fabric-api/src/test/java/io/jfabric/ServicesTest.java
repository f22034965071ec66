package io.jfabric;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ServicesTest {
  public static final class Unlisted implements JobProvider {
    @Override
    public Job current() {
      return null;
    }
  }

  @Test
  void anOwnClassWhoseServiceFileWasLostIsFoundOnceAndAnAbsentOneIsSkipped() {
    String name = Unlisted.class.getName();
    assertThat(Services.load(JobProvider.class, name, "io.jfabric.Absent", name))
        .singleElement()
        .isInstanceOf(Unlisted.class);
  }
}
