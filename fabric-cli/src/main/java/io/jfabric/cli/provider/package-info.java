/** The commands that describe and check a provider. */
@NullMarked
package io.jfabric.cli.provider;

import org.jspecify.annotations.NullMarked;
