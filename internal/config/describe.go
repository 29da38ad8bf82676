package config

// Description tells of a setting in a few words.
type Description struct {
	Key, Summary string
	// Values are the words that it may be set to. A setting that takes any text or number may have none.
	Values []string
}

// Descriptions returns one for each setting.
func Descriptions() (descriptions []Description) {
	summaries := map[string]string{
		"provider":                "which provider to ask",
		"model":                   "which model to ask",
		"base_url":                "the address of the model's server",
		"plugins":                 "the plugins to use",
		"assist":                  "give warnings, corrections and fixes",
		"capture":                 "keep the output of commands, to diagnose it",
		"use_cache":               "remember failures and their fixes",
		"include_project_context": "tell a model of your recent lines and the project",
		"share_transcript":        "whether a hosted model is told of them",
		"preview_before_send":     "show what goes to a hosted model first",
		"auto_explain":            "ask the model about each unknown failure",
		"auto_execute":            "run a safe first fix without the menu",
		"undo":                    "save checkpoints for copsh undo",
		"max_fix_attempts":        "how many fixes to try for one line",
		"chat_token_budget":       "the tokens in one request of chat",
		"agent_token_budget":      "the tokens in one request of the agent",
		"timeout_seconds":         "how long a provider may stay silent",
		"max_agent_steps":         "how many steps the agent may take",
		"search_url":              "a SearXNG server for the agent",
	}
	for _, s := range new(Settings).table() {
		descriptions = append(descriptions, Description{Key: s.key, Summary: summaries[s.key], Values: s.values()})
	}
	return descriptions
}

func (s setting) values() []string {
	if _, isSwitch := s.field.(*bool); isSwitch {
		return []string{"true", "false"}
	}
	if s.mayBeAuto {
		return []string{auto}
	}
	return s.choices
}
