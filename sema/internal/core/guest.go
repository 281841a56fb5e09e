package core

// Host lets the rules resolve, until the next Forget, the names in a file that they have parsed themselves.
// Its Outline must be a detail.
func (r *Resolver) Host(guest *File) { r.fileOf[guest.Outline] = guest }
