package term

import (
	"strconv"
	"strings"
)

// Offer prints one faint line, with some numbered things that the user can do about it, and does not wait. The answer
// is the next line at the prompt, if that is only a number: see [UI.TakeOffer]. Each action reads on from "to".
func (u *UI) Offer(text string, actions []string) {
	var numbered []string
	for i, action := range actions {
		numbered = append(numbered, strconv.Itoa(i+1)+" to "+action)
	}
	// Keys that were typed before the offer appeared cannot be its answer.
	if restore, err := u.beginQuestion(); err == nil {
		restore()
		if !u.Keys.hasHeldKeys() {
			u.offers = len(actions)
			text += " · type " + strings.Join(numbered, ", ")
		}
	}
	u.Note(text)
}

// Offers returns how many things are on offer at this prompt.
func (u *UI) Offers() int { return u.offers }

// WithdrawOffer makes the line that is being typed a command, whatever it is.
func (u *UI) WithdrawOffer() { u.offers = 0 }

// TakeOffer ends the offer, and returns the index of the action whose number a line is.
func (u *UI) TakeOffer(line string) (index int, ok bool) {
	defer u.WithdrawOffer()
	return numberedIn(line, u.offers)
}
