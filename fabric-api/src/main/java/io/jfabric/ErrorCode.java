package io.jfabric;

/** Why something failed. The names are libfabric's, without {@code FI_}. */
public enum ErrorCode {
  /** A remote access had a wrong key, lacked a right, or left its region. */
  EACCES,
  /** The sender is not in the address vector; see {@link Capability#SOURCE_ERROR}. */
  EADDRNOTAVAIL,
  /** The address to listen at is taken. */
  EADDRINUSE,
  /** A limit was reached for now. */
  EAGAIN,
  /** The object or resource is in use. */
  EBUSY,
  /** The operation was cancelled, flushed by a shutdown, or given up by the other side. */
  ECANCELED,
  /** The application aborted the peer. */
  ECONNABORTED,
  /** Nobody listens at the address, or the listener refused. */
  ECONNREFUSED,
  /** The peer closed its endpoint or died. */
  ECONNRESET,
  /** The buffer's arena was closed while the operation was in flight. */
  EFAULT,
  /** There is no route to the peer. */
  EHOSTUNREACH,
  /** A request was not valid. */
  EINVAL,
  /** The operating system or the hardware reported a failure. */
  EIO,
  /** No provider matches the hints. */
  ENODATA,
  /** A peek found no message. */
  ENOMSG,
  /** Shared memory or another store is full. */
  ENOSPC,
  /** The caller does not hold what it tried to give up. */
  EPERM,
  /** The peer sent bytes that make no sense, or runs another version. */
  EPROTO,
  /** A deadline passed. */
  ETIMEDOUT,
  /** The message was longer than the receive's buffer. */
  ETRUNC
}
