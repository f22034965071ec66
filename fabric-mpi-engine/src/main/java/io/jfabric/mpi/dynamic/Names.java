package io.jfabric.mpi.dynamic;

import io.jfabric.log.Loggers;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.engine.RankProgress;
import io.jfabric.spawn.NameService;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One rank's use of the name service. What it publishes lasts until it finalizes. Thread-safe. */
public final class Names {
  private final NameService names;
  private final RankProgress progress;
  private final Map<String, String> published = new ConcurrentHashMap<>();

  Names(NameService names, RankProgress progress) {
    this.names = names;
    this.progress = progress;
  }

  /** {@code MPI_Publish_name}. */
  public void publish(@Nullable String service, @Nullable String port) {
    String name = Errors.required(service, "the service");
    String value = Errors.required(port, "the port's name");
    try {
      if (!names.publish(name, value)) {
        throw Errors.raise(
            ErrorClass.ERR_SERVICE, subject(name) + " is published already; unpublish it first");
      }
      published.put(name, value);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** {@code MPI_Unpublish_name}. */
  public void unpublish(@Nullable String service, @Nullable String port) {
    String name = Errors.required(service, "the service");
    try {
      if (!names.unpublish(name, Errors.required(port, "the port's name"))) {
        throw Errors.raise(
            ErrorClass.ERR_SERVICE, subject(name) + " is not published with that port");
      }
      published.remove(name);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** {@code MPI_Lookup_name}. */
  public String lookUp(@Nullable String service) {
    String name = Errors.required(service, "the service");
    progress.poll("MPI_Lookup_name"); // A program may try until the name is there.
    try {
      String port = names.lookUp(name);
      if (port == null) {
        throw Errors.raise(ErrorClass.ERR_NAME, subject(name) + " is not published in " + names);
      }
      return port;
    } catch (IOException e) {
      throw failed(e);
    }
  }

  void unpublishAll() {
    published.forEach(
        (service, port) -> {
          try {
            var _ = names.unpublish(service, port);
          } catch (IOException e) {
            Loggers.of(Names.class).warn("cannot unpublish {}: {}", subject(service), e.toString());
          }
        });
  }

  private RuntimeException failed(IOException cause) {
    return Errors.raise(ErrorClass.ERR_SERVICE, "cannot use " + names + ": " + cause);
  }

  private static String subject(String service) {
    return "the service \"" + service + "\"";
  }
}
