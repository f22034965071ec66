package io.jfabric;

/** Who serialises calls ({@code fi_threading}). */
public enum Threading {
  /** Any thread may call at any time ({@code FI_THREAD_SAFE}). The default. */
  SAFE,
  /** The caller serialises all calls on a domain and its objects ({@code FI_THREAD_DOMAIN}). */
  DOMAIN
}
