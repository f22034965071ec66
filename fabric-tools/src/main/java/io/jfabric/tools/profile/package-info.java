/** Records where each rank's time goes, in bounded memory, and adds the ranks up. */
@NullMarked
package io.jfabric.tools.profile;

import org.jspecify.annotations.NullMarked;
