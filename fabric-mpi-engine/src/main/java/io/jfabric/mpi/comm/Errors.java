package io.jfabric.mpi.comm;

import io.jfabric.Job;
import io.jfabric.mpi.engine.Failure;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes errors, and raises those that belong to no communicator or window. */
public final class Errors {
  private static final Pattern API_CLASS = Pattern.compile("mpi\\.[^.]+");

  /** What may lie between a program's line and a class of the API. */
  private static final Pattern HELPER_CLASS =
      Pattern.compile("(java|jdk|io\\.jfabric\\.mpi\\.[a-z]+)\\.");

  private Errors() {}

  /**
   * Aborts the job or, if errors return or MPI is not running, throws.
   *
   * @return never; the type lets a caller write {@code throw}
   */
  public static RuntimeException raise(int errorClass, String message) {
    LocalRank rank = LocalRank.find();
    throw rank == null
        ? thrown(make(errorClass, message, null))
        : scopeOf(rank).fail(errorClass, message);
  }

  /** Where {@link #raise} raises. */
  public static Communicator scope() {
    return scopeOf(LocalRank.current());
  }

  // MPI 3.1 asks the world's handler and MPI 4 that of COMM_SELF, so either may let errors return.
  static Communicator scopeOf(LocalRank rank) {
    return rank.self.errhandler() == ErrorPolicy.RETURN ? rank.self : rank.world;
  }

  /**
   * Throws the API's exception for an error, past any handler. It may be a checked exception, which
   * the API's methods declare and the engine's cannot.
   *
   * @return never; the type lets a caller write {@code throw}
   */
  public static RuntimeException thrown(MpiError error) {
    return Errors.<RuntimeException>throwUndeclared(exceptionOf(error));
  }

  @SuppressWarnings("unchecked") // The cast is erased, which is the purpose.
  private static <E extends Exception> RuntimeException throwUndeclared(Exception exception)
      throws E {
    throw (E) exception;
  }

  private static Exception exceptionOf(MpiError error) {
    Exception exception =
        Binding.installed()
            .exceptionOf(
                error.getCause() instanceof MpiError inner
                    ? error.causedBy(exceptionOf(inner))
                    : error);
    for (Throwable other : error.getSuppressed()) {
      exception.addSuppressed(other instanceof MpiError inner ? exceptionOf(inner) : other);
    }
    return exception;
  }

  /** Runs part of a call, and gives the error that it throws, if any. This is how to catch one. */
  public static @Nullable MpiError errorOf(Runnable part) {
    try {
      part.run();
      return null;
    } catch (Exception exception) {
      MpiError error = Binding.installed().errorOf(exception);
      if (error == null) {
        throw exception;
      }
      return error;
    }
  }

  /** Raises {@link ErrorClass#ERR_ARG} for a null. */
  public static <T> T required(@Nullable T argument, String name) {
    if (argument == null) {
      throw raise(ErrorClass.ERR_ARG, name + " is null");
    }
    return argument;
  }

  public static MpiError make(int errorClass, String message, @Nullable Throwable cause) {
    return new MpiError(errorClass, ErrorClass.nameOf(errorClass) + ": " + message, cause);
  }

  /** An error's message without the name of its class. */
  public static String reasonOf(MpiError error) {
    String message = String.valueOf(error.getMessage());
    String prefix = ErrorClass.nameOf(error.getErrorClass()) + ": ";
    return message.startsWith(prefix) ? message.substring(prefix.length()) : message;
  }

  public static MpiError make(Failure failure) {
    return make(classOf(failure), failure.message(), failure.cause());
  }

  /** An error as the failure of a task. */
  public static Failure failureOf(MpiError error) {
    return Arrays.stream(Failure.Kind.values())
        .map(kind -> new Failure(kind, reasonOf(error), error.getCause()))
        .filter(failure -> classOf(failure) == error.getErrorClass())
        .findFirst()
        .orElse(new Failure(Failure.Kind.OTHER, String.valueOf(error.getMessage())));
  }

  static int classOf(Failure failure) {
    return switch (failure.kind()) {
      case TRUNCATED -> ErrorClass.ERR_TRUNCATE;
      case BUFFER -> ErrorClass.ERR_BUFFER;
      case TYPE -> ErrorClass.ERR_TYPE;
      case PEER_LOST -> ErrorClass.ERR_PROC_ABORTED;
      case OPERATOR -> ErrorClass.ERR_OP;
      case EXHAUSTED -> ErrorClass.ERR_INTERN;
      case ARGUMENT -> ErrorClass.ERR_ARG;
      case COUNT -> ErrorClass.ERR_COUNT;
      case DATATYPE -> ErrorClass.ERR_TYPE;
      case NOT_SAME -> ErrorClass.ERR_NOT_SAME;
      case UNSUPPORTED -> ErrorClass.ERR_UNSUPPORTED_OPERATION;
      case ACCESS_MODE -> ErrorClass.ERR_AMODE;
      case ACCESS_DENIED -> ErrorClass.ERR_ACCESS;
      case READ_ONLY -> ErrorClass.ERR_READ_ONLY;
      case FILE_NAME -> ErrorClass.ERR_BAD_FILE;
      case FILE_EXISTS -> ErrorClass.ERR_FILE_EXISTS;
      case NO_SUCH_FILE -> ErrorClass.ERR_NO_SUCH_FILE;
      case NO_SPACE -> ErrorClass.ERR_NO_SPACE;
      case QUOTA -> ErrorClass.ERR_QUOTA;
      case DATA_REPRESENTATION -> ErrorClass.ERR_UNSUPPORTED_DATAREP;
      case IO -> ErrorClass.ERR_IO;
      case OTHER -> ErrorClass.ERR_OTHER;
    };
  }

  /** Ends the job, with the error and the stack of its call as the reason. */
  public static void abort(Job job, int exitCode, MpiError error) {
    StringWriter reason = new StringWriter();
    Exception exception = exceptionOf(error);
    StackTraceElement[] ofCall = framesFromApi(exception).toArray(StackTraceElement[]::new);
    if (ofCall.length > 0) {
      exception.setStackTrace(ofCall);
    }
    exception.printStackTrace(new PrintWriter(reason));
    job.abort(exitCode, reason.toString().stripTrailing());
  }

  /** The innermost frame of the application's in a stack. */
  public static String callerIn(Throwable stack) {
    return framesFromApi(stack)
        .filter(frame -> !isOfApi(frame) && !HELPER_CLASS.matcher(frame.getClassName()).lookingAt())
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

  /** Empty on a thread that is in no call of the program's. */
  private static Stream<StackTraceElement> framesFromApi(Throwable stack) {
    return Arrays.stream(stack.getStackTrace()).dropWhile(frame -> !isOfApi(frame));
  }

  private static boolean isOfApi(StackTraceElement frame) {
    return API_CLASS.matcher(frame.getClassName()).matches();
  }
}
