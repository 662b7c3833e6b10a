// Interstitial disease
// definition: Disease of the lung's supporting tissue: a reticular pattern, fibrosis or honeycombing.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'interstitial_disease'})
RETURN f.id AS finding
