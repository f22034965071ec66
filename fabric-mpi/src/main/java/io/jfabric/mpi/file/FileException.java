package io.jfabric.mpi.file;

import io.jfabric.mpi.engine.Failure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A call on a file has failed. */
final class FileException extends Exception {
  private static final long serialVersionUID = 1;

  private final Failure.Kind kind;

  FileException(Failure.Kind kind, String message) {
    this(new Failure(kind, message));
  }

  FileException(Failure failure) {
    super(failure.message(), failure.cause());
    kind = failure.kind();
  }

  static FileException of(String action, Path path, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "there is no such file or folder";
          case FileAlreadyExistsException _ -> "the file exists";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException named -> String.valueOf(named.getReason());
          default -> String.valueOf(cause.getMessage());
        };
    String message = "cannot " + action + " " + path.toAbsolutePath() + ": " + reason;
    return new FileException(new Failure(kindOf(cause, reason), message, cause));
  }

  // Java has no errno, so the remaining errors are known only by the system's words.
  private static Failure.Kind kindOf(IOException cause, String reason) {
    return switch (cause) {
      case NoSuchFileException _ -> Failure.Kind.NO_SUCH_FILE;
      case FileAlreadyExistsException _ -> Failure.Kind.FILE_EXISTS;
      case AccessDeniedException _ -> Failure.Kind.ACCESS_DENIED;
      default ->
          switch (reason) {
            case "No space left on device" -> Failure.Kind.NO_SPACE;
            case "Disk quota exceeded" -> Failure.Kind.QUOTA;
            case "Read-only file system" -> Failure.Kind.READ_ONLY;
            case "Not a directory", "File name too long" -> Failure.Kind.FILE_NAME;
            default -> Failure.Kind.IO;
          };
    };
  }

  Failure failure() {
    return new Failure(kind, String.valueOf(getMessage()), getCause());
  }
}
