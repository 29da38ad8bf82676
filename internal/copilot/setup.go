package copilot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/llm"
	"copsh/internal/sys/web"
)

// SetUpModel walks the user from no model to one that can be asked. With no provider named, the user picks one.
func (c *Copilot) SetUpModel(providerName string) error {
	settings := c.Settings()
	provider, err := c.switchProvider(&settings, providerName)
	if err != nil {
		return err
	}
	switch {
	case provider.KeyPage != "":
		if err := c.AskForKey(provider); err != nil {
			return err
		}
	case provider.Name == llm.Copilot:
		c.note("Copilot uses the login of its own program: run copilot login once.")
	default:
		c.note("No key is needed. If the server does want one, run copsh auth " + provider.Name + ".")
	}
	return c.saveModel(settings)
}

// ModelRequest is what the user has said of the model that they want.
type ModelRequest struct {
	// Names has a provider and a model, one of the two, or neither.
	Names []string
	// ListOnly asks for the provider's models, and changes nothing.
	ListOnly bool
	// CanPick is set if the user can pick from a list what Names leaves open.
	CanPick bool
}

// ModelChoice is the outcome of a [ModelRequest].
type ModelChoice struct {
	IsChosen bool
	// Available describes the provider's models, if none was chosen.
	Available []string

	settings config.Settings
}

// ChooseModel saves the model that the user names or picks.
func (c *Copilot) ChooseModel(request ModelRequest) (ModelChoice, error) {
	settings, err := c.strictSettings()
	if err != nil {
		return ModelChoice{}, err
	}
	choice, err := c.pickModel(settings, request)
	if err != nil || !choice.IsChosen {
		return choice, err
	}
	return choice, c.saveModel(choice.settings)
}

// pickModel changes some settings to the provider and the model that are named, or that the user picks.
func (c *Copilot) pickModel(settings config.Settings, request ModelRequest) (ModelChoice, error) {
	// With --list nothing is picked, but a user at the terminal may still type a missing key.
	mayAskForKey := request.CanPick
	request.CanPick = request.CanPick && !request.ListOnly
	providerName, modelName := c.splitModelNames(settings, request)
	provider, err := c.switchProvider(&settings, providerName)
	if err != nil {
		return ModelChoice{}, err
	}
	settings.Model = cmp.Or(modelName, settings.Model)
	// Where nobody can pick, a provider that is named alone is taken with its default model.
	isSettled := modelName != "" || (len(request.Names) == 1 && !request.CanPick)
	if isSettled && !request.ListOnly {
		return ModelChoice{IsChosen: true, settings: settings}, nil
	}

	models, err := c.listModels(settings, provider, mayAskForKey)
	if err != nil {
		return ModelChoice{}, err
	}
	labels := describeModels(models)
	if !request.CanPick {
		return ModelChoice{Available: labels}, nil
	}
	current := cmp.Or(settings.Model, provider.Model)
	selected := slices.IndexFunc(models, func(m llm.Model) bool { return m.ID == current })
	picked := c.user.Pick("Model:", labels, selected)
	if picked == Dismissed {
		return ModelChoice{}, ErrDeclined
	}
	settings.Model = models[picked].ID
	return ModelChoice{IsChosen: true, settings: settings}, nil
}

// splitModelNames works out which of the names is which. An empty provider is one that the user is to pick.
func (c *Copilot) splitModelNames(settings config.Settings, request ModelRequest) (provider, model string) {
	current, _ := llm.Chosen(settings, c.keys()) // switchProvider reports an unknown one
	currentName := cmp.Or(current.Name, settings.Provider)
	names := request.Names
	if len(names) == 0 {
		if request.CanPick {
			return "", ""
		}
		return currentName, ""
	}
	if len(names) > 1 {
		return names[0], names[1]
	}
	// A single name that is no provider's is a model of the current one.
	if _, err := llm.Named(names[0]); err != nil && !request.ListOnly {
		return currentName, names[0]
	}
	return names[0], ""
}

func describeModels(models []llm.Model) []string {
	var labels []string
	for _, model := range models {
		label := model.ID
		if model.Free {
			label += "  (free)"
		} else if model.Remote {
			label += "  (cloud)"
		}
		labels = append(labels, label)
	}
	return labels
}

// listModels returns the provider's live list, sorted. If a key is missing, it may first ask for one.
func (c *Copilot) listModels(settings config.Settings, provider llm.Provider, mayAsk bool) ([]llm.Model, error) {
	session, err := c.connectTo(settings)
	if errors.Is(err, llm.ErrNoKey) {
		if !mayAsk {
			return nil, errors.New("no API key; run copsh auth " + provider.Name + ", or export " + provider.Variable)
		}
		if err := c.AskForKey(provider); err != nil {
			return nil, err
		}
		session, err = c.connectTo(settings)
	}
	if err != nil {
		return nil, err
	}

	var models []llm.Model
	host := session.client.Host()
	err = c.user.Wait("Listing the models of "+host+"…", func(ctx context.Context, progress Progress) (err error) {
		models, err = session.client.Models(ctx, llm.Progress{Waiting: session.reportPause(progress)})
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(models) == 0 {
		return nil, errors.New(host + " lists no models; to name one, run copsh model " + provider.Name + " MODEL")
	}
	slices.SortFunc(models, func(a, b llm.Model) int { return strings.Compare(a.ID, b.ID) })
	return models, nil
}

// switchProvider changes some settings to a provider, which the user picks if the name is "".
func (c *Copilot) switchProvider(settings *config.Settings, name string) (llm.Provider, error) {
	current, _ := llm.Chosen(*settings, c.keys()) // an unknown one is being replaced
	if name == "" {
		picked := c.user.Pick("Provider:", c.describeProviders(), slices.Index(llm.Providers, current))
		if picked == Dismissed {
			return llm.Provider{}, ErrDeclined
		}
		name = llm.Providers[picked].Name
	}
	provider, err := llm.Named(name)
	if err != nil {
		return provider, err
	}

	settings.Provider = provider.Name
	if provider != current {
		// With the old address kept, the new provider's key would go to the old host.
		settings.Model = ""
		settings.BaseURL = c.get(config.Variable("base_url"))
	}
	if provider.Name == llm.Compatible && settings.BaseURL == "" {
		settings.BaseURL, _ = c.user.ReadLine("The server's address, such as http://localhost:8080/v1:", false)
		if !web.IsAddress(settings.BaseURL) {
			return provider, errors.New("this provider needs the server's address: " +
				"copsh config set provider " + provider.Name + "; copsh config set base_url URL")
		}
	}
	return provider, nil
}

func (c *Copilot) describeProviders() []string {
	var labels []string
	for _, provider := range llm.Providers {
		label := provider.Name
		if rank, source := c.keys().Source(provider.Name, provider.Variable); rank != config.Nowhere {
			label += "  (key in " + c.abbreviate(source) + ")"
		}
		labels = append(labels, label)
	}
	return labels
}

// saveModel writes the provider, its address and the model to the settings file. An address that came from a
// variable is not written.
func (c *Copilot) saveModel(settings config.Settings) error {
	saved := config.LoadFileOnly(c.get)
	address := saved.BaseURL
	if savedProvider, _ := llm.Chosen(saved, c.keys()); savedProvider.Name != settings.Provider {
		address = ""
	}
	if settings.BaseURL != c.get(config.Variable("base_url")) {
		address = settings.BaseURL
	}

	// The address is replaced first, so that a failure halfway cannot leave the old one to the new provider.
	if err := c.saveSetting("base_url", address); err != nil {
		return err
	}
	if err := c.ChangeSetting("model", settings.Model); err != nil {
		return err
	}
	if err := c.ChangeSetting("provider", settings.Provider); err != nil {
		return err
	}
	using := "using " + settings.Provider
	if settings.Model != "" {
		using += ", " + settings.Model
	}
	c.user.Notify(Notice{Kind: Success, Text: using})
	return nil
}
