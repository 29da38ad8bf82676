package sdk

import "fmt"

// finishReason returns the name of the reason for which the model has stopped, or "" if it has not.
func finishReason(value any) string {
	return enumName(value, "FINISH_REASON_UNSPECIFIED", "STOP", "MAX_TOKENS", "SAFETY", "RECITATION", "OTHER",
		"LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MALFORMED_FUNCTION_CALL", "IMAGE_SAFETY")
}

// blockReason returns the name of the reason for which the request was blocked, or "" if it was not.
func blockReason(value any) string {
	return enumName(value, "BLOCK_REASON_UNSPECIFIED", "SAFETY", "OTHER", "BLOCKLIST", "PROHIBITED_CONTENT",
		"IMAGE_SAFETY")
}

// enumName returns the name for a value that is a name or a number, as the SDK asks the server to send. The names
// are in the order of their numbers in generative_service.proto. For the first, which stands for none, it returns "".
func enumName(value any, names ...string) string {
	if value == nil {
		return ""
	}
	name := fmt.Sprint(value)
	if number, ok := value.(float64); ok && number >= 0 && number < float64(len(names)) {
		name = names[int(number)]
	}
	if name == names[0] {
		return ""
	}
	return name
}
