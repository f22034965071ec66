package mpi;

import io.jfabric.Job;
import io.jfabric.mpi.engine.Failure;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes errors, and raises those that belong to no communicator or window. */
final class Errors {
  private Errors() {}

  /** A call that may fail. */
  interface Call<T> {
    T run() throws MPIException;
  }

  /** Aborts the job or, if errors return or MPI is not running, gives the exception to throw. */
  static MPIException raise(int errorClass, String message) {
    LocalRank rank = LocalRank.find();
    return rank == null ? make(errorClass, message, null) : scopeOf(rank).fail(errorClass, message);
  }

  /** Where {@link #raise} raises. */
  static Communicator scope() throws MPIException {
    return scopeOf(LocalRank.current());
  }

  // MPI 3.1 asks the world's handler and MPI 4 that of COMM_SELF, so either may let errors return.
  static Communicator scopeOf(LocalRank rank) {
    return rank.self.errhandler() == MPI.ERRORS_RETURN ? rank.self : rank.world;
  }

  static <T> T unchecked(Call<T> call) {
    try {
      return call.run();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Throws through the engine, to a method of the bindings that declares the exception. */
  @SuppressWarnings("unchecked") // The cast is erased, which is the purpose.
  static <E extends Exception> void throwUndeclared(Exception error) throws E {
    throw (E) error;
  }

  /** Raises {@link MPI#ERR_ARG} for a null. */
  static <T> T required(@Nullable T argument, String name) throws MPIException {
    if (argument == null) {
      throw raise(MPI.ERR_ARG, name + " is null");
    }
    return argument;
  }

  static MPIException make(int errorClass, String message, @Nullable Throwable cause) {
    return new MPIException(errorClass, nameOf(errorClass) + ": " + message, cause);
  }

  /** An error's message without the name of its class. */
  static String reasonOf(MPIException error) {
    String message = String.valueOf(error.getMessage());
    String prefix = nameOf(error.getErrorClass()) + ": ";
    return message.startsWith(prefix) ? message.substring(prefix.length()) : message;
  }

  static MPIException make(Failure failure) {
    return make(classOf(failure), failure.message(), failure.cause());
  }

  static int classOf(Failure failure) {
    return switch (failure.kind()) {
      case TRUNCATED -> MPI.ERR_TRUNCATE;
      case BUFFER -> MPI.ERR_BUFFER;
      case PEER_LOST -> MPI.ERR_PROC_ABORTED;
      case OPERATOR -> MPI.ERR_OP;
      case EXHAUSTED -> MPI.ERR_INTERN;
      case OTHER -> MPI.ERR_OTHER;
    };
  }

  /** Ends the job, with the error and the stack of its call as the reason. */
  static void abort(Job job, int exitCode, MPIException error) {
    StringWriter reason = new StringWriter();
    error.printStackTrace(new PrintWriter(reason));
    job.abort(exitCode, reason.toString().stripTrailing());
  }

  /** The innermost frame of the application's in a stack. */
  static String callerIn(Throwable stack) {
    return Arrays.stream(stack.getStackTrace())
        .filter(
            frame -> Stream.of("mpi.", "java.", "jdk.").noneMatch(frame.getClassName()::startsWith))
        .findFirst()
        .map(
            frame ->
                frame.getClassName()
                    + "."
                    + frame.getMethodName()
                    + "("
                    + frame.getFileName()
                    + ":"
                    + frame.getLineNumber()
                    + ")")
        .orElse("an unknown place");
  }

  private static String nameOf(int errorClass) {
    try {
      for (Field field : MPI.class.getFields()) {
        if (field.getName().startsWith("ERR_") && field.getInt(null) == errorClass) {
          return "MPI_" + field.getName();
        }
      }
      return "error " + errorClass;
    } catch (IllegalAccessException e) {
      throw new LinkageError("the constants of MPI are public", e);
    }
  }
}
