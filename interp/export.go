package interp

import "copsh/interp/vars"

// export is export and readonly.
func export(sh *Shell, args []string) int {
	flags, operands, ok := sh.ParseFlags(args, "aAfnp")
	if !ok {
		return 2
	}
	d := newDeclarer(sh, args[0], flags)
	// Here -n does not mean a nameref. It removes the export attribute, and keeps readonly from adding its own.
	d.on &^= vars.Nameref
	removes := flags.Has('n') && len(operands) > 0
	switch {
	case d.name == "export" && removes:
		d.off |= vars.Export
	case d.name == "export":
		d.on |= vars.Export
	case !removes:
		d.on |= vars.Readonly
	}
	if flags.Has('f') {
		return d.runOnFunctions(operands, flags)
	}
	if len(operands) == 0 {
		return d.listAll(false)
	}
	status := 0
	assignmentFailed := false
	for _, operand := range operands {
		o, ok := d.parse(operand)
		if !ok {
			status = sh.ReportInvalidName(operand)
			continue
		}
		if o.index != nil {
			status = sh.ReportInvalidName(o.String())
			continue
		}
		if !d.export(o) {
			assignmentFailed = true
		}
	}
	if assignmentFailed {
		return sh.specialBuiltinError(1)
	}
	return status
}

// export makes the assignment of an operand, and reports whether it could. The variable gets its attribute either way:
// `readonly x; export x=1` fails and still exports x.
func (d *declarer) export(o declaration) bool {
	sh := d.sh
	ok := true
	if o.assigns && d.on&vars.AnyArray != 0 {
		ok = d.declare(o)
	} else if o.assigns {
		ok = sh.store(o.varRef, o.value, o.appending)
	}
	ref, found := sh.followNamerefs(o.varRef)
	v := sh.storedVar(ref)
	// `export -n x` does not create x.
	addsAttribute := d.on&^vars.AnyArray != 0
	if !found || v == nil && !addsAttribute {
		return ok
	}
	switch {
	case ref.index != nil:
		sh.ReportInvalidName(ref.String())
	case v.Is(vars.Nameref):
		// It is a nameref with no target yet.
		sh.ReportInvalidName("")
	default:
		d.setAttributes(ref, sh.writableVar(ref))
		d.finish(ref)
	}
	return ok
}
