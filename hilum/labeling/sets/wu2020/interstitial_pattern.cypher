// Increased reticular markings or ILD pattern
// definition: Reticular or increased interstitial markings, fibrosis or honeycombing.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'interstitial_disease'})
RETURN f.id AS finding
